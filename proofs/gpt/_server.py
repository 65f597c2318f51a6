"""Answer each posted prompt with the next 32 bytes. It needs only step.pt2."""

import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import torch

CONTEXT, COUNT = 64, 32
torch.set_num_threads(1)
torch.set_grad_enabled(False)
step = torch.export.load("step.pt2").module()


def write(prompt):
    cache = [[torch.zeros(1, 4, CONTEXT, 32) for _ in "kv"] for _ in range(2)]
    tokens, places, text = torch.tensor([list(prompt)]), torch.arange(len(prompt)), []
    for _ in range(COUNT):
        tokens = step(tokens, places, cache).argmax(-1, keepdim=True)
        places = places[-1:] + 1
        text.append(tokens.item())
    return bytes(text)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        prompt = self.rfile.read(int(self.headers["Content-Length"]))
        if not 0 < len(prompt) <= CONTEXT - COUNT:
            return self.send_error(400, "The prompt does not fit")
        start = time.perf_counter()
        text = write(prompt)
        self.send_response(200)
        self.send_header("Model-Ms", (time.perf_counter() - start) * 1e3)
        self.end_headers()
        self.wfile.write(text)


server = HTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
