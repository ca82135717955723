// Preloaded into a served process and its threads. Each fault is in force while a file of its name is in the working folder.
const { existsSync, promises, rmSync } = require("node:fs");
const Module = require("node:module");
const { workerData } = require("node:worker_threads");

const systemError = (code, syscall) =>
  Object.assign(new Error(code), { code, syscall });

const { open } = promises;
promises.open = async (...args) => {
  const file = await open(...args);
  const { appendFile, datasync } = file;
  file.appendFile = async (bytes) => {
    if (!existsSync("full-disk")) return appendFile.call(file, bytes);
    // A disk fills in the middle of a write.
    await appendFile.call(file, bytes.subarray(0, bytes.length * 0.9));
    throw systemError("ENOSPC", "write");
  };
  file.datasync = async () => {
    if (existsSync("failing-fsync")) throw systemError("EIO", "fdatasync");
    return datasync.call(file);
  };
  return file;
};

const { _compile } = Module.prototype;
Module.prototype._compile = function (source, filename, ...rest) {
  const bug = `if (require("node:fs").existsSync("engine-bug")) throw new Error("private");`;
  const patched = filename.endsWith("longthread.js")
    ? source.replace(/^function decideInSteps\(.*\{$/m, `$& ${bug}`)
    : source;
  return _compile.call(this, patched, filename, ...rest);
};

if (workerData?.busPort) {
  setInterval(() => {
    if (!existsSync("back-office-crash")) return;
    rmSync("back-office-crash");
    throw new Error("private");
  }, 20).unref();
}
