"""An identity provider on loopback: it publishes its keys and signs tokens."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm

AUDIENCE = "underprompt"


class IdentityProvider:
    def __enter__(self):
        self.key = ec.generate_private_key(ec.SECP256R1())
        keys = json.dumps({"keys": [ECAlgorithm.to_jwk(self.key.public_key(), as_dict=True) | {"kid": "k1"}]})

        class Keys(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.end_headers()
                self.wfile.write(keys.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Keys)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        self.issuer = f"http://127.0.0.1:{self._server.server_port}"
        self.jwks_url = f"{self.issuer}/keys"
        self.options = ("--issuer", self.issuer, "--audience", AUDIENCE, "--jwks-url", self.jwks_url)
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def token(self, *, key=None, algorithm="ES256", **changes):
        """Ana's, with these claims changed. None removes one."""
        claims = {"iss": self.issuer, "aud": AUDIENCE, "exp": time.time() + 900}
        claims |= {"sub": "ana", "tenant": "1", "roles": ["member"]} | changes
        present = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(present, None if algorithm == "none" else key or self.key, algorithm, {"kid": "k1"})

    def headers(self, **changes):
        return {"Authorization": f"Bearer {self.token(**changes)}"}
