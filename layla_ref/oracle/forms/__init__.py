"""The forms of inputs and outputs: each is a parser, a generator and a JSON Schema in one."""
