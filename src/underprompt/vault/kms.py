"""A root key that never leaves AWS KMS. Credentials, region and endpoint are boto3's usual settings."""

import base64
import os
from importlib import import_module
from typing import Any

from underprompt.core.errors import SetupError, Unavailable
from underprompt.vault.keys import LocalRootKey, Unopenable

_MARK = b"aws-kms\0"
_LENGTH_BYTES = 2
_TIMEOUT_SECONDS = 3
_WRONG_KEY = ("InvalidCiphertextException", "IncorrectKeyException")


class KmsRootKey:
    """KMS wraps a fresh key and that key wraps the keyring, since KMS takes 4 KB at most."""

    def __init__(self, key_id: str) -> None:
        try:
            self._boto3: Any = import_module("boto3")
        except ImportError:
            raise SetupError(
                "missing_extra", "A root key in AWS KMS needs boto3. Install underprompt[kms]."
            ) from None
        self._errors: Any = import_module("botocore.exceptions")
        self._key_id = key_id
        # By process: a forked worker must not share its parent's sockets.
        self._clients: dict[int, Any] = {}

    def wrap(self, keyring: bytes, context: str) -> bytes:
        made = self._ask("generate_data_key", context, KeySpec="AES_256")
        blob: bytes = made["CiphertextBlob"]
        return _MARK + len(blob).to_bytes(_LENGTH_BYTES) + blob + _local(made).wrap(keyring, context)

    def unwrap(self, wrapped: bytes, context: str) -> bytes:
        if not wrapped.startswith(_MARK):
            raise Unopenable
        start = len(_MARK) + _LENGTH_BYTES
        end = start + int.from_bytes(wrapped[len(_MARK) : start])
        opened = self._ask("decrypt", context, CiphertextBlob=wrapped[start:end])
        return _local(opened).unwrap(wrapped[end:], context)

    def _ask(self, operation: str, context: str, **arguments: object) -> dict[str, Any]:
        try:
            ask = getattr(self._client(), operation)
            return ask(KeyId=self._key_id, EncryptionContext={"underprompt": context}, **arguments)
        except self._errors.ClientError as error:
            cause = error.response["Error"]["Code"]
            if cause in _WRONG_KEY:
                raise Unopenable from None
        except self._errors.BotoCoreError as error:
            cause = type(error).__name__
        raise Unavailable(
            "unavailable",
            f"AWS KMS didn't give the key ({cause}). Check the key, its region and the credentials.",
        )

    def _client(self) -> Any:
        if (process := os.getpid()) not in self._clients:
            config = import_module("botocore.config").Config(
                connect_timeout=_TIMEOUT_SECONDS,
                read_timeout=_TIMEOUT_SECONDS,
                retries={"mode": "standard", "total_max_attempts": 2},
            )
            arn = self._key_id.split(":")
            region = arn[3] if arn[0] == "arn" and arn[3:] else None
            self._clients[process] = self._boto3.Session().client("kms", region_name=region, config=config)
        return self._clients[process]


def _local(answer: dict[str, Any]) -> LocalRootKey:
    return LocalRootKey(base64.urlsafe_b64encode(answer["Plaintext"]).decode())
