import { accessContract, beforeTrafficContract } from "./access.contract.spec";
import { pagesContract } from "./pages.contract.spec";
import { setStage } from "./stage";

const stage = {};
beforeAll(async () => {
  Object.assign(stage, await setStage(8000));
});
afterEach(async () => {
  await stage.closePages();
  expect(stage.mishaps.splice(0)).toEqual([]);
});
afterAll(() => stage.close?.());

describe("before any traffic", () => beforeTrafficContract(stage));
describe("with traffic", () => pagesContract(stage));
// Last, because it stops the gateway.
describe("access", () => accessContract(stage));
