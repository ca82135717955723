import type { Server } from "node:http";
import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { barePipe } from "./bare-pipe";
import { capacity } from "./capacity";
import { coldWork } from "./cold-work";
import { READY, SERVE_PIPE, SERVE_STUB, startStub, using } from "./contenders";
import { endurance } from "./endurance";
import { interfaces } from "./interfaces/interfaces";
import { latency } from "./latency";
import { startUp } from "./start-up";
import { stubModel } from "./stub-model";
import type { Target } from "./target";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    minutes: { type: "string", default: "20" },
    "cache-mib": { type: "string", default: "32" },
  },
});
const only = new RegExp(values.only);

const PARTS: Record<string, (stub: Target) => Promise<void>> = {
  latency: (stub) => latency(stub, only),
  cold: (stub) => coldWork(stub, only),
  capacity,
  start: startUp,
  interfaces: (stub) => interfaces(stub, only),
  endurance: (stub) =>
    endurance(stub, Number(values.minutes), Number(values["cache-mib"])),
};
const USUAL_PARTS = ["latency", "cold", "capacity", "start"];

async function run(stub: Target): Promise<void> {
  console.log(
    `${availableParallelism()} cores of ${cpus()[0]?.model ?? "unknown"}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
  );
  for (const name of positionals.length > 0 ? positionals : USUAL_PARTS) {
    const part = PARTS[name];
    if (!part)
      throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
    await part(stub);
  }
}

// The stub model and the pipe are this program again, each in a process of its own.
const [role, port, upstream = ""] = positionals;
const serve = (server: Server) =>
  server.listen({ port, host: "127.0.0.1", backlog: 4096 }, () =>
    console.log(READY),
  );

if (role === SERVE_STUB) serve(stubModel());
else if (role === SERVE_PIPE) serve(barePipe(upstream));
else void using(startStub(), run);
