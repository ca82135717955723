import type { IncomingHttpHeaders } from "node:http";
import { BlockList, isIP } from "node:net";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  const family = isIP(address);
  if (family === 0) return address.toLowerCase() === "localhost";
  return family === 4
    ? address.startsWith("127.")
    : LOOPBACK.check(address, "ipv6");
}

/** A page that points its own name at 127.0.0.1 still sends that name. */
export function namesLoopback({ host = "" }: IncomingHttpHeaders): boolean {
  return isLoopback(host.replace(/:\d*$/, ""));
}

/** A reverse proxy on this machine makes a stranger's request arrive on loopback. */
export function wasRelayed(headers: IncomingHttpHeaders): boolean {
  return ["forwarded", "x-forwarded-for", "x-real-ip"].some(
    (name) => name in headers,
  );
}
