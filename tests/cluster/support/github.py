"""The issue comments of GitHub's REST API, on loopback: github.py PORT STORE

The token `write` may write, and any other may only read. STORE is a JSON file of the comments.
"""
import json
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

STORE = Path(sys.argv[2])
COMMENTS = "/repos/owner/name/issues/7/comments"
FORBIDDEN = {"message": "Resource not accessible by integration"}


class Api(BaseHTTPRequestHandler):
    def answer(self, status, body, link=None):
        self.send_response(status)
        if link:
            self.send_header("Link", f'<{link}>; rel="next"')
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != COMMENTS:
            return self.answer(403 if url.path == "/user" else 404, FORBIDDEN)
        query = parse_qs(url.query)
        size, page = min(int(query.get("per_page", [30])[0]), 100), int(query.get("page", [1])[0])
        comments = json.loads(STORE.read_text())
        link = f"{COMMENTS}?per_page={size}&page={page + 1}" if len(comments) > page * size else None
        self.answer(200, comments[(page - 1) * size : page * size], link)

    def write(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        if self.headers["Authorization"] != "Bearer write":
            return self.answer(403, FORBIDDEN)
        if len(body) > 65536:
            return self.answer(422, {"message": "Validation Failed"})
        comments = json.loads(STORE.read_text())
        edited = re.fullmatch(r"/repos/owner/name/issues/comments/(\d+)", self.path)
        if self.command == "PATCH" and edited:
            comments[int(edited[1])]["body"] = body
        elif self.command == "POST" and self.path == COMMENTS:
            comments.append({"id": len(comments), "body": body, "user": {"login": "github-actions[bot]", "type": "Bot"}})
        else:
            return self.answer(404, {"message": "Not Found"})
        STORE.write_text(json.dumps(comments))
        self.answer(200 if edited else 201, {})

    do_POST = do_PATCH = write


HTTPServer(("127.0.0.1", int(sys.argv[1])), Api).serve_forever()
