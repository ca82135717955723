import Sequencer from "@jest/test-sequencer";

const STARTS_SERVERS = /[\\/](?:e2e|archive)[\\/]/;

/** Without earlier timings Jest goes by file size, and ends with one worker on a short file that starts many servers. */
export default class ServersFirst extends Sequencer {
  sort(tests) {
    const rank = ({ path }) => Number(STARTS_SERVERS.test(path));
    return super.sort(tests).sort((a, b) => rank(b) - rank(a));
  }
}
