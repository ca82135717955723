import {
  bearer,
  codingAgent,
  eventually,
  HELLO,
  postChat,
} from "@longthread/testing";
import { button, card, countIs, rowsOf, shows } from "./locators";

const MARKUP = `<img src=x onerror="document.title='ran'"><b id="injected">zanzibar</b>`;
const ROUNDS = 50;

function agent(rounds) {
  const conversation = codingAgent({ seed: 3, rounds });
  const [first, ...rest] = conversation.rounds;
  return {
    ...conversation,
    rounds: [{ ...first, user: `${first.user} ${MARKUP}` }, ...rest],
  };
}

export function pagesContract(stage) {
  let id;
  const receipts = () =>
    stage.served.sql(
      `select * from audit.receipts where conversation_id = '${id}' order by created_at`,
    );
  beforeAll(async () => {
    id = await stage.play(agent(ROUNDS));
  });

  it("sums up what the audit views hold, and advises when tools fill the window", async () => {
    const tool = {
      name: "manual",
      description: "Every flag explained at length. ".repeat(700),
    };
    await postChat(stage.served, {
      ...HELLO,
      model: "crowded",
      tools: [{ type: "function", function: tool }],
    });
    const [{ net }] = await stage.served.sql(
      "select sum(tokens_net)::float8 as net from audit.daily_savings",
    );
    const brief = net.toLocaleString("en", {
      notation: "compact",
      maximumSignificantDigits: 3,
    });

    const page = await stage.visit("/");
    await shows(
      page,
      /Tools and instructions fill \d+% of the window of crowded/,
    );
    const figures = await page.locator(".figure").allTextContents();
    expect(figures.slice(0, 3)).toEqual([String(ROUNDS + 1), brief, "–"]);
    await shows(page, `0 failed, ${(await receipts()).length} compacted`);
  });

  it("counts money once a local model has a price", async () => {
    const page = await stage.visit("/?days=1");
    await rowsOf(page, "Models")
      .filter({ hasText: "mock-model" })
      .getByText("Set a price")
      .click();
    await page.getByLabel("Input").fill("30");
    await page.getByLabel("Output").fill("60");
    await page.keyboard.press("Enter");
    await shows(page, /^Saved$/);

    await stage.play(agent(ROUNDS + 5), { from: ROUNDS });
    const [{ usd }] = await stage.served.sql(
      "select sum(usd_net)::float8 as usd from audit.daily_savings",
    );
    await page.reload();
    await shows(
      page.locator(".figure"),
      usd.toLocaleString("en", { style: "currency", currency: "USD" }),
    );
  });

  it("steps through compactions by keyboard, and shows the checkpoint that the model read", async () => {
    const all = await receipts();
    const page = await stage.visit("/conversations");
    await page.locator(`a[href$="${id}"]`).click();
    await card(page, `Compaction ${all.length} of ${all.length}`).waitFor();
    await countIs(page.locator(".mark"), all.length);

    await button(page, "Show previous compaction").focus();
    for (let step = 1; step < all.length; step++)
      await page.keyboard.press("Enter");
    const first = card(page, `Compaction 1 of ${all.length}`);
    for (const tokens of [all[0].tokens_before, all[0].tokens_after])
      await shows(first, Number(tokens).toLocaleString("en"));
    await shows(first, "Verified");

    await first.getByRole("radio", { name: "Messages" }).focus();
    await page.keyboard.press("ArrowRight");
    const checkpoint = await first.locator("pre").textContent();
    const read = stage.model.completions.flatMap(({ body }) =>
      body.messages.map(({ content }) => content),
    );
    expect(read).toContain(checkpoint);
  });

  it("shows conversation text as text: in fates, the ledger, search and originals", async () => {
    const [{ receipt_id }] = await receipts();
    const page = await stage.visit(
      `/conversations/${id}?receipt=${receipt_id}`,
    );
    await shows(card(page, "Ledger"), MARKUP);
    await button(rowsOf(page, "Messages"), "#0").click();
    await shows(page.getByRole("dialog"), MARKUP);
    expect(await page.locator("#injected, main img").count()).toBe(0);
    await page.keyboard.press("Escape");
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe(
      "#0",
    );

    await page.getByRole("link", { name: "Search it" }).click();
    await page.getByLabel("Search the archive").fill("zanzibar");
    await page.keyboard.press("Enter");
    await shows(page.locator("mark"), "zanzibar");
    await button(page, "#0").click();
    await shows(page.getByRole("dialog"), MARKUP);
    expect(await page.locator("#injected, main img").count()).toBe(0);
  });

  it("follows a live conversation, whose next checkpoint holds a pin set in the page", async () => {
    const pin = "Invoices are numbered without gaps.";
    const page = await stage.visit(`/conversations/${id}`);
    await page.getByLabel("New pin").fill(pin);
    await page.keyboard.press("Enter");
    await button(page, `Unpin: ${pin}`).waitFor();

    await stage.play(agent(ROUNDS + 25), { from: ROUNDS + 5 });
    const { length } = await receipts();
    const newest = card(page, `Compaction ${length} of ${length}`);
    await newest.getByRole("radio", { name: "Checkpoint" }).check();
    await shows(newest.locator("pre"), pin);

    await button(page, `Unpin: ${pin}`).click();
    await shows(page, "Nothing is pinned");
  });

  it("shows a long ledger and a long original a page at a time", async () => {
    const { rounds, ...floor } = agent(2);
    const pins = Array.from({ length: 60 }, (_, n) => `Pin: bay ${n} is shut.`);
    const user = `${pins.join("\n")}\n${"and so on ".repeat(21_000)}the end`;
    const long = await stage.play({
      ...floor,
      rounds: [{ ...rounds[0], user }, rounds[1]],
    });
    await stage.served.sql("select 1");
    const page = await stage.visit(`/conversations/${long}`);
    const fold = page.locator("details", { hasText: "Asked to remember" });
    await fold.locator("summary").click();
    await countIs(fold.locator("li"), 50);
    await fold.getByRole("button", { name: "Next" }).click();
    await countIs(fold.locator("li"), 10);

    await button(fold, "#0").first().click();
    const dialog = page.getByRole("dialog");
    await dialog.getByRole("button", { name: "Next" }).click();
    await shows(dialog.locator("pre"), "the end");
    expect(await dialog.locator("pre").textContent()).not.toContain("bay");
  });

  it("lists the health findings of a conversation that loops", async () => {
    const { rounds, ...floor } = codingAgent({ seed: 5, rounds: 16 });
    const call = {
      name: "bash",
      input: { command: "make deploy" },
      result: "Error: no such target",
      isError: true,
    };
    const loop = [1, 2, 3, 4, 5, 6].map((turn) => ({
      text: "",
      calls: [{ ...call, id: `loop_${turn}` }],
    }));
    const looping = await stage.play({
      ...floor,
      rounds: [...rounds, ...loop],
    });
    await eventually(async () =>
      expect(
        (await stage.served.api(`findings?conversation=${looping}`)).findings,
      ).not.toEqual([]),
    );

    const page = await stage.visit(`/conversations/${looping}`);
    await shows(card(page, "Health findings"), "Going in circles");
    await shows(card(page, "Health findings"), "make deploy");
  });

  it("filters receipts and verifies the log", async () => {
    const { length } = await receipts();
    const page = await stage.visit(`/receipts?conversation=${id}`);
    await countIs(rowsOf(page, "Receipts"), length);
    await page.getByLabel("Cause").selectOption("Cache expired");
    await shows(page, "No receipt matches");
    await button(page, "Verify the log").click();
    await shows(page, "The log is intact");
  });

  it("pages receipts without a gap or a repeat", async () => {
    const seen = [];
    for (let after = ""; after !== null;) {
      const page = await stage.served.api(
        `receipts?conversation=${id}&limit=2${after}`,
      );
      seen.push(...page.receipts.map(({ receiptId }) => receiptId));
      after = page.next && `&after=${page.next}`;
    }
    expect(seen.reverse()).toEqual(
      (await receipts()).map(({ receipt_id }) => receipt_id),
    );
  });

  it("fits a narrow screen, and keeps the theme that was chosen", async () => {
    const page = await stage.visit("/", {
      viewport: { width: 360, height: 740 },
      colorScheme: "dark",
    });
    const background = () =>
      page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await page.getByRole("button", { name: /Switch to light/ }).click();

    const pages = {
      "/": "Latest conversations",
      "/conversations": "Last request",
      [`/conversations/${id}`]: "earlier messages",
      "/search?q=zanzibar": "#0",
      "/receipts": "Losses",
      "/tenants": "Save policy",
    };
    for (const [path, text] of Object.entries(pages)) {
      await page.goto(`${stage.served.url}/console${path}`);
      await shows(page, text);
      expect([
        path,
        await page.evaluate(() => document.documentElement.scrollWidth),
      ]).toEqual([path, 360]);
    }
    expect(await background()).not.toBe(dark);
  });

  it("shows an auditor each fate and none of the text", async () => {
    const { key } = await stage.served.api("keys", {
      tenant: "local",
      role: "auditor",
    });
    const [{ receipt_id }] = await receipts();
    const page = await stage.visit(
      `/conversations/${id}?receipt=${receipt_id}`,
      { key },
    );
    await rowsOf(page, "Messages").first().waitFor();
    await shows(page, "Your key cannot read conversation text");
    expect(await page.content()).not.toMatch(/zanzibar|SHOP-/);
    const findings = await fetch(
      `${stage.served.url}/api/findings?conversation=${id}`,
      { headers: bearer(key) },
    );
    expect(findings.status).toBe(403);
  });
}
