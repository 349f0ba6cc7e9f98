"""`with_service.py SERVICE COMMAND...` runs the command beside an agent service of its own.

The service takes its model's address from its environment, so jobs cannot share one. It ends with the process group.
"""

import json
import os
import subprocess
import sys

# Left alone, it would listen on a fixed port of every interface, without a password.
_ON_LOOPBACK = """
const {Server} = require("net"), listen = Server.prototype.listen;
Server.prototype.listen = function (port, ready) {
  this.once("listening", () => require("fs").writeSync(%d, this.address().port + "\\n"));
  return listen.call(this, 0, "127.0.0.1", ready);
};
require(%s);
"""

if __name__ == "__main__":
    service, *command = sys.argv[1:]
    told, telling = os.pipe()
    subprocess.Popen(["node", "-e", _ON_LOOPBACK % (telling, json.dumps(service))], pass_fds=[telling])
    os.close(telling)
    if not (port := os.read(told, 16).decode().strip()):
        sys.exit("The agent service did not start")
    sys.exit(subprocess.call(command, env=os.environ | {"HARNESS_URL": f"http://127.0.0.1:{port}"}))
