"""The way back to the person: check the model's plan, and render what the gate has authorised and read."""
