"""Actions, whose functions are given hidden values and fail or succeed by them."""

from typing import Annotated

from tests.twin.harness import once, route
from underprompt import Draft, Ref, Token
from underprompt.core.errors import Refusal


def _deliver(*values):
    if sum(map(ord, str(values))) % 2:
        raise OSError(f"550 {values} is unknown")
    return {"delivered": str(values)}


@once
def register(project):
    @project.gate.action
    def mail(to: Annotated[str, Token("email")], subject: str, body: Annotated[str, Draft(recipient="to")]):
        return _deliver(to, subject, body)

    @project.gate.action(approval=False)
    def greet(to: Annotated[str, Ref("customer", field="birth_date")], body: Annotated[str, Draft("to")]):
        return _deliver(to, body)

    @project.gate.action(approval=False)
    def charge(
        iban: Annotated[str, Ref("customer", field="iban")], names: Annotated[list[str], Token("name")]
    ):
        return _deliver(iban, names)

    @project.gate.action(approval=False, share_result=True)
    def confirm(email: Annotated[str, Token("email")]):
        return {"note": f"Confirmed for {email}."}

    @project.gate.action(approval=False, share_result=True)
    def tag(label: str):
        return {"note": f"Tagged as {label}.", "surname": label}


def _body(turn):
    field = turn.random.choice(["first_name", "iban", "birth_date", "notes", "agent", "nothing"])
    parts = [
        {"type": "text", "text": f"Dear {turn.guess()}"},
        {"type": "value", "refs": [turn.token("name", "phone")]},
        {"type": "value", "refs": [turn.token("customer")], "fields": [field]},
        {"type": "card", "refs": [turn.token("customer", "invoice")]},
        {"type": "table", "result": turn.token("result")},
    ]
    return turn.random.sample(parts, turn.random.randint(1, 2))


@route()
def ask_for_approval(turn):
    to = turn.random.choice([turn.token("email"), turn.token("email"), turn.guess("customer.email")])
    heard = [turn.session.call("mail", {"to": to, "subject": str(turn.guess()), "body": _body(turn)})]
    for approval in turn.session.approvals():
        try:
            heard.append(turn.session.approve(approval.id).for_model)
        except Refusal:
            # A refusal is for the person. The host tells the model nothing of it.
            turn.session.decline(approval.id)
            heard.append({"status": "accepted"})
    return heard


@route(weight=2)
def run_at_once(turn):
    tool, arguments = turn.random.choice(
        [
            ("greet", {"to": turn.token("customer"), "body": _body(turn)}),
            ("charge", {"iban": turn.token("customer"), "names": [turn.token("name")]}),
            ("tag", {"label": str(turn.guess())}),
            ("confirm", {"email": turn.token("email")}),
        ]
    )
    return turn.session.call(tool, arguments)
