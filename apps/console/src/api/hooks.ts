import type { OutputOf } from "@longthread/events";
import type { ParametersOf } from "@longthread/sdk";
import { useEffect, useRef, useState } from "react";
import useSWR, { type SWRResponse, useSWRConfig } from "swr";
import { ApiError, ask } from "./ask";
import type { RouteName } from "./routes";
import { useSession } from "./session";

const LIVE_INTERVAL_MS = 3000;
/** An answer that takes long is read again less often, so that an open page cannot keep the archive busy. */
const REST_PER_BUSY_MS = 10;

export type Answer<Data> = SWRResponse<Data, Error>;

function useAsk() {
  const { key, signOut } = useSession();
  return <Name extends RouteName>(name: Name, parameters: ParametersOf<Name>) =>
    ask(key, name, parameters).catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 401)
        signOut(error.message);
      throw error;
    });
}

interface Freshness {
  /** Asks again every so often while the tab is visible. */
  readonly everyMs?: number;
  /** Asks again when this changes. Reading text is logged, so text is never polled. */
  readonly version?: number;
}

export const LIVE: Freshness = { everyMs: LIVE_INTERVAL_MS };

/** Reads from `/api`. The last answer stays on show until the next one arrives. */
export function useAnswer<Name extends RouteName>(
  name: Name,
  parameters: ParametersOf<Name>,
  { everyMs, version }: Freshness = {},
): Answer<OutputOf<Name>> {
  const askNow = useAsk();
  const [restEnds, setRestEnds] = useState(0);
  async function timedAsk() {
    const start = performance.now();
    setRestEnds(Infinity);
    return askNow(name, parameters).finally(() => {
      const end = performance.now();
      setRestEnds(end + (end - start) * REST_PER_BUSY_MS);
    });
  }
  const answer = useSWR<OutputOf<Name>, Error>(
    [name, parameters],
    version === undefined ? () => askNow(name, parameters) : timedAsk,
    {
      refreshInterval: everyMs,
      revalidateOnFocus: everyMs !== undefined,
      keepPreviousData: true,
      shouldRetryOnError: (error: Error) =>
        !(error instanceof ApiError && error.isFinal),
    },
  );
  const { mutate } = answer;
  const shownVersion = useRef(version);
  useEffect(() => {
    if (shownVersion.current === version || restEnds === Infinity) return;
    const timer = setTimeout(() => {
      shownVersion.current = version;
      void mutate();
    }, restEnds - performance.now());
    return () => clearTimeout(timer);
  }, [version, restEnds, mutate]);
  return answer;
}

/** Does something through `/api`, and then reads the routes named in `changes` again. */
export function useAction<Name extends RouteName>(
  name: Name,
  changes: readonly RouteName[] = [],
) {
  const askNow = useAsk();
  const { mutate } = useSWRConfig();
  const [state, setState] = useState<{
    busy?: boolean;
    result?: OutputOf<Name>;
    error?: Error;
  }>({});

  async function run(
    parameters: ParametersOf<Name>,
    onDone?: (result: OutputOf<Name>) => void,
  ) {
    setState({ busy: true });
    try {
      const result = await askNow(name, parameters);
      await mutate(
        (key) => Array.isArray(key) && changes.includes(key[0] as RouteName),
      );
      setState({ result });
      onDone?.(result);
    } catch (error) {
      setState({ error: error as Error });
    }
  }
  return {
    ...state,
    reset: () => setState({}),
    run: (...args: Parameters<typeof run>) => void run(...args),
  };
}
