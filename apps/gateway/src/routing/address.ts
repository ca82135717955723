import { unescape } from "node:querystring";

/** What a request's URL says beyond its endpoint. */
export interface Address {
  /** The name of one of the tenant's upstreams. Never an address. */
  readonly upstream?: string;
  readonly project?: string;
  /** Under the base URL, with its query. */
  readonly path: string;
}

export const PROXY_ROUTES = ["/v1", "/v1/*", "/u/*", "/p/*", "/openai/*"];

/** Azure's clients put `/openai` where others put `/v1`. */
const PREFIX =
  /^(?:\/u\/(?<upstream>[^/?]+))?(?:\/p\/(?<project>[^/?]+))?(?:\/openai\/v1|\/openai|\/v1)(?=\/)/;

/** Undefined for a URL that is not under a base URL. */
export function addressOf(url: string): Address | undefined {
  const match = PREFIX.exec(url);
  if (!match) return undefined;
  const { upstream, project } = match.groups ?? {};
  return {
    upstream,
    project: project && unescape(project),
    path: url.slice(match[0].length),
  };
}
