// Storage and links, and what must not get in or out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "../scripts/serve";
import { fragmentOf, fragmentWith, home, visit, Visitor } from "./visitor";

test("work survives a reload, follows another tab, and can be reset", async (t) => {
  const visitor = await visit(t);
  await visitor.choose("orchestra");
  const original = await visitor.text();
  await visitor.append("-- first tab");
  await visitor.page.reload();
  assert.equal(await visitor.text(), `${original}-- first tab`);

  const other = new Visitor(await visitor.page.context().newPage());
  await other.page.goto(home);
  await other.append(", second tab");
  await visitor.sees(".cm-line", "-- first tab, second tab");

  await visitor.press("Reset example", "");
  await visitor.page.reload();
  assert.equal(await visitor.text(), original);
});

test("a link carries the files, and leaves alone the work of whoever opens it", async (t) => {
  const sender = await visit(t);
  await sender.replace("model Sent -- ü😀");
  await sender.press("Share");
  const link = await sender.page.locator("#link:visible").inputValue();
  assert.ok(link.startsWith(`${home}#files=`));

  const receiver = await visit(t);
  await receiver.replace("model Mine");
  await receiver.page.goto(link);
  await receiver.sees(".cm-line", "model Sent -- ü😀");
  await receiver.append(" and changed");
  await receiver.page.waitForURL(home);
  await receiver.page.reload();
  assert.equal(await receiver.text(), "model Sent -- ü😀 and changed");

  await receiver.page.goto(link);
  await receiver.sees(".cm-line", /😀$/);
  await receiver.choose("regatta (changed)");
  assert.equal(await receiver.text(), "model Mine");
  await receiver.choose("regatta (from a link)");
  assert.match(await receiver.text(), /and changed$/);
});

test("a bad link is refused with the reason", async (t) => {
  const visitor = await visit(t, fragmentOf({ "a.use": "model A" }).slice(0, -12));
  await visitor.sees("#notice", "damaged or cut short");
  assert.match(await visitor.text(), /model Regatta/);
  const reasons = {
    "it holds no files": fragmentWith('{"title": "t", "files": [{"name": 1}]}'),
    "no dot at its start": fragmentOf({ "../a.use": "" }),
    "4 MB of text": fragmentOf({ "a.use": " ".repeat(20e6) }),
  };
  for (const [reason, fragment] of Object.entries(reasons)) {
    await visitor.page.goto(home + fragment);
    await visitor.sees("#notice", reason);
  }
});

test("a full storage is reported", async (t) => {
  const visitor = await visit(t);
  await visitor.editor.waitFor();
  await visitor.page.evaluate(() => {
    for (let size = 1 << 23; size > 8; size >>= 1) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await visitor.append("-- more");
  await visitor.sees("#notice", "Your work is not saved");
});

test("text from a link stays text", async (t) => {
  const markup = "<img src=x onerror=document.title=1> [a](b) ![c](d)";
  const files = {
    "<img src=x>.soil": `!new Sign('s')\n!s.words := '${markup}'\n?s.words\n`,
    "signs.use": `model Signs\nclass Sign attributes words : String end\nconstraints context Sign inv blank: words = ''\n`,
  };
  const visitor = await visit(t, fragmentOf(files, markup));
  await visitor.seesProblem("<img src=x>.soil");
  await visitor.sees(".hint", "<img src=x");
  await visitor.diagram.locator("svg text", { hasText: "<img src=x" }).first().waitFor();
  await visitor.page.locator(".cm-lintRange-error:visible").first().hover();
  await visitor.sees(".cm-lsp-hover-tooltip", "<img src=x");
  assert.equal(await visitor.page.locator("#projects :checked").innerText(), `${markup} (from a link)`);
  for (const frame of visitor.page.frames()) {
    assert.equal(await frame.locator("img[src], image, a, [onerror]").count(), 0);
  }
});

test("the page, its frame and its worker may not reach another origin", async (t) => {
  const { server, address } = await serve(__dirname, 0);
  t.after(() => server.close());
  let requests = 0;
  server.on("request", () => requests++);

  const visitor = await visit(t);
  await visitor.problems();
  const reach = (url: string): Promise<string> => fetch(url, { mode: "no-cors" }).then(String, () => "refused");
  const outcomes = [
    ...visitor.page.frames().map((frame) => frame.evaluate(reach, address)),
    ...visitor.page.workers().map((worker) => worker.evaluate(reach, address)),
  ];
  assert.deepEqual(await Promise.all(outcomes), ["refused", "refused", "refused"]);
  assert.equal(requests, 0);
});
