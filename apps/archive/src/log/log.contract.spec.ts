import { randomUUID } from "node:crypto";
import { EVERYONE, Prisma } from "@longthread/database";
import { eventually } from "@longthread/testing";
import { RecordedChat } from "../fixtures/recorded-chat";
import { OPERATOR } from "../fixtures/running-archive";

const caller = OPERATOR;
const HOSTILE = "nul\0 lone\ud800 back\\u0000slash <|endoftext|>";

export function logContract(archive) {
  const versionsOf = async ({ id }) =>
    (
      await archive.sql(
        `select version from log.events where stream_id = '${id}' order by 1`,
      )
    ).map((row) => row.version);
  const tables = (schemas) =>
    archive.sql(
      `select schemaname || '.' || tablename as name from pg_tables where schemaname in (${schemas})`,
    );

  test("versions are gapless, and an event delivered twice is stored once", async () => {
    const chat = new RecordedChat();
    const [a, b, c] = [chat.say("a"), chat.say("b"), chat.say("a")];
    await Promise.all([archive.append(a, b, a), archive.append(b, c)]);
    expect(await versionsOf(chat)).toEqual([1, 2, 3]);
    expect(
      await archive.sql(
        `select count(*) from content.blobs where stream_id = '${chat.id}'`,
      ),
    ).toEqual([{ count: 2 }]);
  });

  test("promise 9: the log and announcements hold no text and no plain hash of it", async () => {
    const chat = new RecordedChat();
    const announce = jest.spyOn(archive.bus, "announce");
    const events = [
      chat.say("marked-text"),
      chat.receipt(0, 1),
      chat.request(),
    ];
    await archive.append(...events);
    const [announced] = announce.mock.lastCall;
    expect(announced.map(({ id }) => id)).toEqual(events.map(({ id }) => id));

    const kept = JSON.stringify([
      announced,
      await archive.sql("table log.events"),
      await archive.sql("table audit.requests"),
    ]);
    for (const secret of [
      "marked-text",
      events[0].blobs[0].ref,
      events[2].detail.promptSha256,
    ])
      expect(kept).not.toContain(secret);
  });

  test("NUL and lone surrogates in a model's name, a label or a loss poison no batch", async () => {
    const chat = new RecordedChat();
    const events = [
      chat.say(HOSTILE),
      chat.receipt(0, 1, HOSTILE + "x".repeat(1e5)),
      chat.request(0),
    ];
    events[1].detail.receipt.losses = [
      { kind: "name", position: 0, description: HOSTILE },
    ];
    events[2].detail.captured.labels.user = HOSTILE;
    expect(await archive.append(...events)).toEqual({ parked: 0 });

    expect(
      await archive.sql(
        `select user_label from audit.requests where conversation_id = '${chat.id}'`,
      ),
    ).toEqual([
      { user_label: "nul\uFFFD lone\uFFFD back\\u0000slash <|endoftext|>" },
    ]);
    const read = await archive.bus.ask("events.read", {
      owner: chat.owner,
      ids: [events[1].id],
    });
    expect(read.events[0].detail).toEqual(events[1].detail);
  });

  test("events that can never be stored are parked, and the rest of their batch is kept", async () => {
    const chat = new RecordedChat();
    const good = [chat.say("one"), chat.say("two")];
    const overflowing = chat.request();
    overflowing.facts.status = 2 ** 40;
    const forged = {
      ...chat.say("three"),
      blobs: [{ ref: "wrong", base64: "" }],
    };
    const intruding = { ...chat.request(), tenant: "other" };
    const batch = [
      good[0],
      null,
      { type: "Unknown\0" },
      overflowing,
      forged,
      intruding,
      good[1],
    ];
    expect(await archive.append(...batch)).toEqual({ parked: 5 });
    await archive.append(...batch);

    expect(await versionsOf(chat)).toEqual([1, 2]);
    expect((await archive.bus.ask("parked.list", { caller })).total).toBe(5);
    await archive.asOwner(
      "ALTER TABLE state.requests ADD CONSTRAINT passing CHECK (status <> 418)",
    );
    const teapot = chat.request();
    teapot.facts.status = 418;
    await archive.append(teapot);
    await archive.asOwner("ALTER TABLE state.requests DROP CONSTRAINT passing");
    expect(await archive.bus.ask("parked.retry", { caller })).toEqual({
      retried: 1,
      parked: 5,
    });
    expect(await versionsOf(chat)).toEqual([1, 2, 3]);
  });

  test("content that comes after a tombstone is discarded, and its event is still logged", async () => {
    const chat = new RecordedChat();
    await archive.append(chat.request());
    await archive.bus.ask("erasures.create", { caller, conversation: chat.id });
    await eventually(async () =>
      expect(
        await archive.sql(
          `select from content.salts where stream_id = '${chat.id}' and salt is null`,
        ),
      ).toHaveLength(1),
    );
    const logged = (await versionsOf(chat)).length;
    await archive.append(chat.say("late"), chat.edit("start"), {
      ...chat.say("late"),
      facts: null,
    });

    expect(await versionsOf(chat)).toHaveLength(logged + 2);
    for (const { name } of await tables("'content'"))
      expect(
        await archive.sql(
          `select from ${name} t where to_jsonb(t) ? 'packed' and t::text like '%${chat.id}%'`,
        ),
      ).toEqual([]);
    expect(
      await archive.bus.ask("edits.find", {
        owner: chat.owner,
        links: chat.links,
      }),
    ).toEqual({ edits: [] });
  });

  test("superseded receipts and edits are hidden, even when the news comes first", async () => {
    const chat = new RecordedChat();
    const [said, edit, lost, won] = [
      chat.say("a", "b"),
      chat.edit("compaction"),
      chat.receipt(0, 1),
      chat.receipt(0, 1),
    ];
    const facts = {
      editIds: [edit.facts.editId],
      receiptId: lost.facts.receiptId,
      winnerId: randomUUID(),
    };
    await archive.append({
      ...chat.envelope("EditsSuperseded"),
      facts,
      detail: null,
    });
    await archive.append(lost, won, edit, said);

    const where = `where conversation_id = '${chat.id}'`;
    expect(
      await archive.sql(
        `select receipt_id, tokens_before, tokens_after from audit.receipts ${where}`,
      ),
    ).toEqual([
      {
        receipt_id: won.facts.receiptId,
        tokens_before: 6500,
        tokens_after: 3000,
      },
    ]);
    expect(
      await archive.sql(`select pointer from audit.spans ${where}`),
    ).toEqual([{ pointer: `${won.facts.receiptId}#0-0` }]);
    expect(
      await archive.sql(
        `select fate from audit.message_fates ${where} order by position`,
      ),
    ).toEqual([{ fate: "evicted" }, { fate: "kept" }]);
    expect(
      await archive.bus.ask("edits.find", {
        owner: chat.owner,
        links: chat.links,
      }),
    ).toEqual({ edits: [] });
  });

  test("promise 8: every projection is rebuilt equal from the log and the content store", async () => {
    const chat = new RecordedChat();
    await archive.append(
      ...Array.from({ length: 300 }, (_, n) => chat.say(`message ${n}`)),
      chat.edit("start"),
    );
    const names = (await tables("'state'")).map(({ name }) => name);
    const dump = () =>
      Promise.all(
        names.map((name) =>
          archive.sql(`select t::text from ${name} t order by 1`),
        ),
      );
    const before = await dump();
    await archive.asOwner(
      "DELETE FROM state.fates; UPDATE state.receipts SET model = 'wrong'",
    );

    const [{ count }] = await archive.sql("select count(*) from log.events");
    expect(await archive.bus.ask("projections.rebuild", { caller })).toEqual({
      events: count,
    });
    expect(await dump()).toEqual(before);
  });

  test("every table has a tenant, a principal and forced row-level security, and matches its model", async () => {
    const open = await archive.sql(`
      select relname from pg_class c
      where relnamespace::regnamespace::text in ('log', 'content', 'state', 'audit') and case relkind
        when 'r' then not relforcerowsecurity
          or (select count(*) from pg_attribute where attrelid = c.oid and attname in ('tenant', 'principal') and attnotnull) < 2
        when 'v' then reloptions is null or not reloptions @> '{security_invoker=true}'
      end`);
    expect(open).toEqual([]);
    await archive.database.read(EVERYONE, async (tx) => {
      for (const model of Object.keys(Prisma.ModelName))
        await tx[model[0].toLowerCase() + model.slice(1)].findFirst();
    });
  });

  test.each([
    "UPDATE log.events SET type = ''",
    "DELETE FROM log.events",
    "TRUNCATE log.events",
  ])("promise 8: %s is refused by grant and by trigger", async (statement) => {
    await expect(
      archive.database.write((tx) => tx.$executeRawUnsafe(statement)),
    ).rejects.toThrow("permission denied");
    await expect(archive.asOwner(statement)).rejects.toThrow("append-only");
  });
}
