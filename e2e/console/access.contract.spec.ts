import { codingAgent, plainChat, TEST_ADMIN_KEY } from "@longthread/testing";
import { button, card, countIs, rowsOf, shows } from "./locators";

export function beforeTrafficContract(stage) {
  it("prints its link without the key, and serves the page under a strict policy", async () => {
    const { url, log } = stage.served;
    expect(log).toContain(`Console at ${url}/console`);
    expect(log).not.toContain(TEST_ADMIN_KEY);
    const page = await fetch(url);
    expect(page.url).toBe(`${url}/console`);
    expect(page.headers.get("content-security-policy")).toMatch(
      /^default-src 'none'/,
    );
    expect(page.headers.get("content-security-policy")).not.toMatch(
      /unsafe|\*|data:/,
    );
    expect((await fetch(`${url}/console/assets/gone.js`)).status).toBe(404);
    expect((await fetch(`${url}/console/..%2Flongthread.js`)).status).toBe(404);
  });

  it("signs in by key, says how to begin, and forgets the key on signing out", async () => {
    const page = await stage.visit("", { key: null });
    await page.getByLabel("Key").fill("lt_wrong");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), "unknown, expired or revoked");

    await page.getByLabel("Key").fill(` ${TEST_ADMIN_KEY} `);
    await page.keyboard.press("Enter");
    await shows(page, `${stage.served.url}/v1`);
    await page.reload();
    await shows(page, "No requests in this period");
    expect(
      await page.evaluate(() => JSON.stringify(localStorage)),
    ).not.toContain(TEST_ADMIN_KEY);

    await button(page, "Sign out").click();
    await page.reload();
    await button(page, "Sign in").waitFor();
  });
}

export function accessContract(stage) {
  it("creates a tenant, its key and its policy, and signs out the key's holder once it is revoked", async () => {
    const id = await stage.play(codingAgent({ seed: 2, rounds: 16 }));
    const page = await stage.visit("/tenants");
    await button(page, "New tenant").click();
    await page.keyboard.type("not a name\n");
    await shows(page.getByRole("alert"), "letters, digits");
    await page.getByLabel("Name").fill("acme");
    await page.keyboard.press("Enter");
    await button(card(page, "Keys of acme"), "New key").click();
    await page.keyboard.type("billing\n");
    const key = await page.getByLabel("The new key").inputValue();
    await button(page, "Done").click();

    await stage.served.api("tenants/settings", {
      tenant: "acme",
      policy: { protectLast: 2 },
    });
    await page.reload();
    await page.getByLabel("Capture text").selectOption("all");
    await page.getByLabel("Budget").fill("6000");
    await page.keyboard.press("Enter");
    await shows(page, /^Saved$/);
    const { settings } = await stage.served.api("tenants/settings?tenant=acme");
    expect(settings.policy).toEqual({
      protectLast: 2,
      capture: "all",
      budget: 6000,
    });

    await stage.play(plainChat({ seed: 1, rounds: 1 }), { key });
    const theirs = await stage.visit(`/conversations/${id}`, { key });
    await shows(theirs, `There is no conversation ${id}`);
    expect(await theirs.getByRole("link", { name: "Tenants" }).count()).toBe(0);
    await theirs.getByRole("link", { name: "Overview" }).click();
    await countIs(rowsOf(theirs, "Conversations"), 1);
    expect(await theirs.locator(".figure").first().textContent()).toBe("1");

    await button(page, "Revoke").click();
    await button(page, "Revoke key").click();
    await shows(card(page, "Keys of acme"), "Revoked");
    await shows(theirs.getByRole("alert"), "unknown, expired or revoked");
    await button(theirs, "Sign in").waitFor();
  });

  it("keeps what it showed when the gateway stops, and says so", async () => {
    const page = await stage.visit("/conversations");
    await rowsOf(page, "Conversations").first().waitFor();
    await stage.served.kill();
    await shows(page.getByRole("alert"), "The gateway does not answer");
    expect(await rowsOf(page, "Conversations").count()).toBeGreaterThan(0);
  });
}
