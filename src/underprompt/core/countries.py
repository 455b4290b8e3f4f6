"""Country codes."""


def country_code(written: str) -> str:
    """The two capitals of an ISO 3166 code, given in any case, as three letters or as three digits."""
    from babel.core import get_global

    code = written.strip().upper()
    code = get_global("territory_aliases").get(code, [code])[0]
    if code == "ZZ" or code not in get_global("territory_languages"):  # ZZ is "unknown".
        raise ValueError("must be a country's ISO code, such as ES, MX or GB")
    return code
