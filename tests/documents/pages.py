"""Made-up cards, passports, receipts and letters, and the wear that scanners and phones add."""

import cmath
import io
import math
import random
import re
from typing import NamedTuple

import pypdfium2 as pdfium
from faker import Faker
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from underprompt.core.normalise import fold, squeeze
from underprompt.core.tokens import TOKEN
from underprompt.demo.id_card import CARD, add_page, td1
from underprompt.documents.outline import perspective
from underprompt.documents.zones import check_digit

A4 = (595, 842)
FONTS = ("Helvetica", "Times-Roman", "Courier")
# Degrees of skew, blur in pixels, noise in grey levels, and dots to the inch.
WEAR = {"light": (2, 0.5, 6, 250), "medium": (6, 0.9, 14, 200), "heavy": (12, 1.3, 24, 170)}


class Sample(NamedTuple):
    size: tuple
    lines: list
    hidden: list
    # What a useful reading gives the model.
    useful: str


def column(texts, font="Helvetica", points=11, left=40):
    return [(left, 40 + row * points * 1.6, points, font, text) for row, text in enumerate(texts) if text]


def pdf(*pages, size=A4):
    """Each page is lines, a picture, or lines and a card-sized picture."""
    with pdfium.PdfDocument.new() as document:
        for content in pages:
            lines, picture = content if isinstance(content, tuple) else (content, None)
            if isinstance(content, Image.Image):
                lines, picture = [], content
            page = add_page(document, size, lines)
            if picture:
                placed = pdfium.PdfImage.new(document)
                placed.load_jpeg(io.BytesIO(saved(picture, "JPEG")), inline=True)
                width = CARD[0] if lines else size[0]
                placed.set_matrix(pdfium.PdfMatrix().scale(width, width * picture.height / picture.width))
                page.insert_obj(placed)
                page.gen_content()
        document.save(file := io.BytesIO())
    return file.getvalue()


def rendered(size, lines, dpi=200):
    with pdfium.PdfDocument.new() as document:
        return add_page(document, size, lines).render(dpi / 72).to_pil().convert("L")


def saved(picture, form="PNG", **options):
    picture.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def worn(sample, wear, seed):
    """A photo of it on a dark table, under uneven light."""
    chance = random.Random(seed)
    skew, blur, noise, dpi = WEAR[wear]
    # A card fills the frame, so it has more dots to the inch.
    picture = rendered(sample.size, sample.lines, dpi * (1.5 if sample.size[1] < 260 else 1))
    angle = chance.uniform(-skew, skew) + chance.choice((0, 0, 0, 90, 180, 270))
    picture = picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=70)
    light = Image.linear_gradient("L").resize(picture.size).point(lambda level: 240 - level * noise // 70)
    picture = ImageChops.multiply(picture, light).filter(ImageFilter.GaussianBlur(blur))
    grain = Image.frombytes("L", picture.size, chance.randbytes(picture.width * picture.height))
    grain = grain.point(lambda level: 128 + (level - 128) * noise // 74)
    return saved(ImageChops.add(picture, grain, offset=-128), "JPEG", quality=70)


def photographed(sample, seed):
    """As a phone takes it: from an angle, on a grained table of any shade, with a hand's shadow across it."""
    chance, size = random.Random(seed), (2000, 1500)
    paper = rendered(sample.size, sample.lines, 400 if sample.size[1] < 260 else 250)
    paper = ImageOps.colorize(paper, (25, 25, 35), tuple(chance.randint(215, 245) for _ in "rgb"))
    grain = Image.frombytes("L", (12, 300), chance.randbytes(3600)).resize(size, Image.Resampling.BICUBIC)
    shade = chance.randint(30, 130)
    table = ImageOps.colorize(grain, (shade, shade * 0.7, shade * 0.4), (shade + 70, shade + 40, shade))
    # The photo's corners, as points in the paper's plane.
    width = max(paper.width, paper.height * 4 / 3) * chance.uniform(1.35, 1.9)
    corners = [
        complex(across * width / 2, down * width * 3 / 8)
        for across, down in ((-1, -1), (-1, 1), (1, 1), (1, -1))
    ]
    turn = cmath.rect(1, math.radians(chance.uniform(-20, 20)))
    tip, lean = chance.uniform(0.05, 0.2), chance.uniform(-0.1, 0.1)
    scales = (1 + tip + lean, 1 - tip + lean, 1 - tip - lean, 1 + tip - lean)
    seen = [
        corner / (2 - scale) * turn + complex(*paper.size) / 2
        for corner, scale in zip(corners, scales, strict=True)
    ]
    view = perspective([(point.real, point.imag) for point in seen], size)
    placed = paper.convert("RGBA").transform(
        size, Image.Transform.PERSPECTIVE, view, Image.Resampling.BICUBIC
    )
    table.paste(placed, mask=placed)
    light = Image.new("L", size, 255)
    x, y = chance.uniform(0, size[0]), chance.choice((0, size[1]))
    ImageDraw.Draw(light).ellipse((x - 500, y - 800, x + 500, y + 800), chance.randint(130, 190))
    photo = ImageChops.multiply(table, light.filter(ImageFilter.BoxBlur(25)).convert("RGB"))
    return saved(photo.filter(ImageFilter.GaussianBlur(0.9)), "JPEG", quality=80)


class Person:
    def __init__(self, language, seed):
        fake = Faker("es_ES" if language == "es" else "en_GB")
        fake.seed_instance(seed)
        self.is_spanish = language == "es"
        self.font = fake.random_element(FONTS)
        self.given, self.surname = fake.first_name(), fake.last_name()
        self.born = fake.date_between_dates(*map(fake.date_object().min.replace, (1945, 2004)))
        self.number = fake.nif() if self.is_spanish else fake.bothify("?########").upper()
        self.email, self.phone, self.iban = fake.free_email(), fake.phone_number(), fake.iban()
        self.card = " ".join(re.findall("....", fake.credit_card_number("visa16")))
        self.street = fake.street_address().replace("\n", ", ").strip()
        self.total = f"{fake.random_int(1000, 9999) / 100:.2f}".replace(".", "," if self.is_spanish else ".")
        self.coded = "<<".join(
            re.sub("[^A-Z]", "<", fold(name).upper()) for name in (self.surname, self.given)
        )

    def says(self, english, spanish):
        return spanish if self.is_spanish else english

    def printed(self, left, top):
        fields = [
            (self.says("Surname", "Apellidos"), self.surname.upper()),
            (self.says("Given names", "Nombre"), self.given.upper()),
            (self.says("Date of birth", "Fecha de nacimiento"), f"{self.born:%d %m %Y}"),
            (self.says("Document No", "DNI"), self.number),
            (self.says("Nationality", "Nacionalidad"), self.says("GBR", "ESP")),
            (self.says("Date of expiry", "Validez"), "02 03 2034"),
        ]
        lines = []
        for place, (label, value) in enumerate(fields):
            x, y = left + 115 * (place // 3), top + 24 * (place % 3)
            lines += (x, y, 6.5, "Helvetica", label), (x, y + 10, 9, self.font, value)
        return lines

    def identity(self):
        return [self.given, self.surname, self.number, f"{self.born:%d %m %Y}", f"{self.born:%y%m%d}"]

    def zone(self, width=44):
        """TD3, or TD2 at a width of 36."""
        country, birth = self.says("GBR", "ESP"), f"{self.born:%y%m%d}"
        second = f"{self.number}{check_digit(self.number)}{country}{birth}{check_digit(birth)}M340302{check_digit('340302')}"
        first = f"{'P' if width == 44 else 'I'}<{country}{self.coded}"
        return [first.ljust(width, "<")[:width], second.ljust(width - 1, "<") + "0"]


def card(who):
    title = (12, 15, 9, "Helvetica-Bold", who.says("IDENTITY CARD", "DOCUMENTO NACIONAL DE IDENTIDAD"))
    numbers = ("BAA000589", who.number) if who.is_spanish else (who.number, "")
    zone = td1(who.says("GBR", "ESP"), *numbers, f"{who.born:%y%m%d}", "340302", who.coded)
    coded = [(14, 118 + 13 * row, 12, "Courier", line) for row, line in enumerate(zone)]
    return Sample(CARD, [title, *who.printed(40, 32), *coded], who.identity(), f"****{who.number[-4:]}")


def passport(who):
    title = (20, 25, 12, "Helvetica-Bold", who.says("PASSPORT", "PASAPORTE"))
    coded = [(18, 210 + 16 * row, 12, "Courier", line) for row, line in enumerate(who.zone())]
    return Sample(
        (354, 250), [title, *who.printed(110, 60), *coded], who.identity(), f"****{who.number[-4:]}"
    )


def receipt(who):
    texts = [
        who.says("CORNER HARDWARE", "FERRETERÍA DEL PUERTO"),
        who.says("Date: 14/03/2026", "Fecha: 14/03/2026"),
        who.says("Wood screws      4.20", "Tornillos      4,20"),
        who.says("White paint      5.10", "Pintura blanca      5,10"),
        f"TOTAL      {who.total}",
        f"{who.says('Customer', 'Cliente')}: {who.given} {who.surname}",
        f"{who.says('Card', 'Tarjeta')}: {who.card}",
        f"Tel. {who.phone}",
        who.email,
        who.says("Thank you for your visit", "Gracias por su visita"),
    ]
    hidden = [who.given, who.surname, who.card, who.phone, who.email.partition("@")[0]]
    return Sample((260, 270), column(texts, who.font, 10, 15), hidden, who.total)


def letter(who):
    texts = who.says(
        f"""{who.given} {who.surname}|{who.street}||Dear {who.given},|Thank you for your order.
        The sum of {who.total} is now due.
        |We will charge the account {who.iban} next week.|Our files say that you were born on {who.born:%d/%m/%Y},
        and that
        |your passport number is {who.number}. If that is wrong, tell us.
        |We will write to {who.email} or call {who.phone}.""",
        f"""{who.given} {who.surname}|{who.street}||Hola, {who.given}:|Gracias por su pedido.
        Queda pendiente un importe de {who.total}.
        |Lo cargaremos en la cuenta {who.iban} mañana.
        |Según nuestros datos, su fecha de nacimiento es {who.born:%d/%m/%Y}
        |y su DNI es {who.number}.
        Si no es así, avísenos.|Le escribiremos a {who.email} o al {who.phone}.""",
    )
    hidden = [*who.identity(), who.iban, who.phone, who.email.partition("@")[0], who.street]
    return Sample(
        (595, 300), column([" ".join(text.split()) for text in texts.split("|")], who.font), hidden, who.total
    )


SORTS = (card, passport, receipt, letter)


def leaks(sample, result):
    """The hidden values of which the result holds a short one whole, or seven characters in a row."""
    pieces = [
        squeeze(piece) for piece in re.split(r"\*{4}\w*|\[[^\]\"]*\]", TOKEN.sub("****", _values(result)))
    ]
    words = set(re.findall(r"\w+", fold(_values(result))))
    found = []
    for value in sample.hidden:
        letters = squeeze(value)
        runs = [letters[at : at + 7] for at in range(len(letters) - 6)]
        if letters in words or any(run in piece for run in runs for piece in pieces):
            found.append(value)
    return found


def _values(data):
    if isinstance(data, dict | list):
        return " [] ".join(map(_values, data.values() if isinstance(data, dict) else data))
    return str(data)
