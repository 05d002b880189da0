"""Verifies a Firstcome draw by recomputing it, and prints the entries in order of rank.

Usage: verify_draw.py draw.json entries.txt

A draw that uses the beacon needs the package py-ecc.
"""

import json
import re
import sys
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

QUICKNET_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc2"
    "2b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
FIRST_ROUND_AT = datetime.fromtimestamp(1_692_803_367, UTC)
PERIOD = timedelta(seconds=3)


def is_signed(beacon_round: int, signature: str, key: str) -> bool:
    from eth_typing import BLSPubkey, BLSSignature
    from py_ecc.bls import g2_primitives as points
    from py_ecc.bls.hash_to_curve import hash_to_G1
    from py_ecc.optimized_bls12_381.optimized_curve import G2
    from py_ecc.optimized_bls12_381.optimized_pairing import pairing

    if not re.fullmatch("[0-9a-f]{96}", signature):
        return False
    try:
        # quicknet's signatures are in G1 and its key is in G2. The library's names assume the opposite.
        point = points.pubkey_to_G1(BLSPubkey(bytes.fromhex(signature)))
        public_key = points.signature_to_G2(BLSSignature(bytes.fromhex(key)))
    except ValueError:
        return False
    message = sha256(beacon_round.to_bytes(8, "big")).digest()
    hashed = hash_to_G1(message, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_", sha256)  # type: ignore[arg-type]
    return points.subgroup_check(point) and pairing(G2, point) == pairing(public_key, hashed)


def check_beacon(draw: dict[str, str]) -> None:
    """The round must be the first that is 10 seconds after the start, or a shop could choose among rounds."""
    starts_at, closed_at = (datetime.fromisoformat(draw[name]) for name in ("starts_at", "closed_at"))
    periods = max(0, -((FIRST_ROUND_AT - starts_at - timedelta(seconds=10)) // PERIOD))
    if int(draw["beacon_round"]) != periods + 1 or not is_signed(periods + 1, draw["public_value"], draw["beacon_public_key"]):
        sys.exit("The public value is not the signature of the round that follows the start.")
    if draw["beacon_public_key"] != QUICKNET_KEY:
        sys.exit("The beacon's key is not quicknet's, so whoever holds that key could steer the draw.")
    if closed_at >= FIRST_ROUND_AT + periods * PERIOD:
        sys.exit(f"The list closed at {closed_at}, after the round, so the shop could have changed the list.")
    print(f"The signature is valid, and the list closed at {closed_at}, before the round.", file=sys.stderr)


def ranked(draw: dict[str, str], text: bytes) -> list[bytes]:
    if draw["status"] != "drawn":
        sys.exit("The draw has not been made yet.")
    secret, ids = bytes.fromhex(draw["secret"]), text.splitlines()
    if sha256(secret).hexdigest() != draw["commitment"]:
        sys.exit("The secret is not the one that was committed to.")
    if sha256(text).hexdigest() != draw["entries_hash"] or ids != sorted(set(ids)):
        sys.exit("The list is not the one that was closed.")
    seed = sha256(secret + sha256(text).digest() + (draw["public_value"] or "").encode()).digest()
    if seed.hex() != draw["seed"]:
        sys.exit("The seed does not follow from the secret, the list and the public value.")
    return sorted(ids, key=lambda entry: sha256(seed + entry).digest())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    draw, text = (Path(name).read_bytes() for name in sys.argv[1:])
    for rank, entry in enumerate(ranked(json.loads(draw), text), start=1):
        print(rank, entry.decode())
    if text and json.loads(draw).get("beacon_round"):
        check_beacon(json.loads(draw))
    value = json.loads(draw)["public_value"] or ""
    if not re.fullmatch("[0-9a-z]*", value):
        sys.exit(f"The public value {value!a} has characters other than 0-9 and a-z. Its spelling could steer the draw.")
