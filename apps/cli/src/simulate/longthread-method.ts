import {
  decide,
  INITIAL_STATE,
  type Policy,
  render,
  type Turn,
  type Wire,
} from "@longthread/engine";
import { type Method, Shown } from "./shown";

/** The gateway's own decisions, request by request, without writing the bodies out. `whole` is the last request. */
export function longthread(
  originals: readonly Shown[],
  whole: Turn,
  policy: Policy,
): Method {
  let state = INITIAL_STATE;
  let written = new Map<Wire, Shown>();
  return (length) => {
    const history = whole.history.slice(0, length);
    const decision = decide(state, { ...whole, history }, policy);
    state = decision.state;

    const earlier = written;
    written = new Map();
    const show = (wire: Wire) => {
      const shown =
        earlier.get(wire) ?? new Shown(whole.codec.read(wire), false);
      written.set(wire, shown);
      return shown;
    };
    const rest = render(state, history).segments.flatMap(
      ({ from, to, wires }) => wires?.map(show) ?? originals.slice(from, to),
    );
    return { floorTokens: decision.tokens.floor, repeated: 0, rest };
  };
}
