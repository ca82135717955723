import {
  atOnce,
  decide,
  decideInSteps,
  INITIAL_STATE,
  studiedBytes,
} from "@longthread/engine";
import { assistant, user, work } from "./messages";
import { Session } from "./session";

const trunk = [user("The port is 8080."), ...work(30), assistant("Ready.")];
const fork = [...trunk, user("The port is now 9931."), ...work(3)];

/** A turn whose history the session has read, with nothing evicted yet. */
function turnAt(session, messages) {
  const { turn } = session.send(messages);
  const limits = { windowTokens: 8000 };
  return { ...turn, limits, newId: () => "id" };
}

test("a fork that is decided during any pause changes nothing in a decision", () => {
  const options = { window: 1e9 };
  const { policy } = new Session(options);
  const alone = () => turnAt(new Session(options), trunk);
  const expected = decide(INITIAL_STATE, alone(), policy);
  const pauses = [...decideInSteps(INITIAL_STATE, alone(), policy)].length;
  expect(expected.receipt).toBeDefined();
  expect(pauses).toBeGreaterThan(5);

  for (let pause = 1; pause <= pauses; pause += Math.ceil(pauses / 12)) {
    const session = new Session(options);
    const steps = decideInSteps(INITIAL_STATE, turnAt(session, trunk), policy);
    for (let taken = 0; taken < pause; taken++) steps.next();
    decide(INITIAL_STATE, turnAt(session, fork), policy);
    expect(atOnce(steps)).toEqual(expected);
  }
});

test("what is learned of a history is weighed once there is any", () => {
  const session = new Session({ window: 1e9 });
  const turn = turnAt(session, trunk);
  expect(studiedBytes(turn.history, session.policy)).toBe(0);
  decide(INITIAL_STATE, turn, session.policy);
  expect(studiedBytes(turn.history, session.policy)).toBeGreaterThan(
    turn.history.at(-1).through.bytes,
  );
});
