"""Runs the real AWS CLI in forks of one process, since importing it is most of a call's time."""

import gc
import marshal
import os
import signal
import socket
import sys
import threading
import traceback
import warnings

import awscli.clidriver

# What stands in for aws on the PATH: it hands over its streams, arguments, folder and environment.
CLIENT = """#!{python} -IS
import _socket, marshal, os, sys
server = _socket.socket(_socket.AF_UNIX)
server.connect({address!r})
streams = b"".join(stream.to_bytes(4, sys.byteorder) for stream in range(3))
server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
server.sendall(marshal.dumps((sys.argv, os.getcwd(), dict(os.environ))))
os._exit((server.recv(1) or b"\\xff")[0])
"""


def end_with(client):
    client.recv(1)
    os._exit(1)


def call(client):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(client, 1, 3)[1]):
        os.dup2(stream, number)
    sys.argv, folder, environment = marshal.load(client.makefile("rb"))
    threading.Thread(target=end_with, args=[client], daemon=True).start()
    os.chdir(folder)
    environment["AWS_DATA_PATH"] = os.environ["AWS_DATA_PATH"]  # set by the import
    os.environ.clear()
    os.environ.update(environment)
    try:
        status = awscli.clidriver.main()
    except SystemExit as ending:
        status = ending.code
    sys.stdout.flush()
    sys.stderr.flush()
    client.send(bytes([status or 0]))


def main():
    gc.disable()
    awscli.clidriver.create_clidriver()  # imports the plug-ins
    address = os.path.abspath("aws.sock")
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(address)
    listener.listen(64)
    with open("aws", "w") as script:
        script.write(CLIENT.format(python=sys.executable, address=address))
    os.chmod("aws", 0o755)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    print("listening", flush=True)
    # The only other thread is the C runtime's idle logger, which holds no lock.
    warnings.filterwarnings("ignore", "This process .* is multi-threaded")
    while True:
        client, _ = listener.accept()
        if os.fork() == 0:
            try:
                call(client)
            except BaseException:
                traceback.print_exc()
            os._exit(0)
        client.close()


main()
