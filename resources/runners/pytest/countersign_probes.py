"""Puts a probe before each piece of code on the wanted lines. Every line keeps its number.

Tracing would slow all the code down, and take the place of the project's own coverage tool.
"""
import ast

PROBE = "__countersign__"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def is_constant(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def must_lead(node):
    return is_constant(node) or isinstance(node, ast.ImportFrom) and node.module == "__future__"


def first_line(node):
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def placed(node, line):
    for each in ast.walk(node):
        each.lineno = each.end_lineno = line
        each.col_offset = each.end_col_offset = 0
    return node


class Probes(ast.NodeTransformer):
    def __init__(self, wanted, first_id):
        self.wanted = wanted
        self.first_id = first_id
        self.parts = []

    def probe(self, start, end, line):
        """A call that gives None, if any of these lines is wanted."""
        lines = sorted(self.wanted.intersection(range(start, max(start, end) + 1)))
        if not lines:
            return None
        self.parts.append(lines)
        number = ast.Constant(self.first_id + len(self.parts))
        return placed(ast.Call(ast.Name(PROBE, ast.Load()), [number], []), line)

    def statement(self, start, end, line):
        call = self.probe(start, end, line)
        return [placed(ast.Expr(call), line)] if call else []

    def branch(self, node):
        call = self.probe(node.lineno, node.end_lineno, node.lineno)
        return ast.copy_location(ast.BoolOp(ast.Or(), [call, node]), node) if call else node

    def before(self, node):
        start = first_line(node)
        if must_lead(node):
            return []
        if isinstance(node, FUNCTIONS) and not all(map(is_constant, node.body)):
            return self.statement(start, node.lineno - 1, start) if node.decorator_list else []
        if hasattr(node, "cases"):
            return self.statement(start, node.subject.end_lineno, start)
        return self.statement(start, first_line(node.body[0]) - 1 if hasattr(node, "body") else node.end_lineno, start)

    def entry(self, node):
        """A heading runs when its body is entered."""
        line = next((first_line(each) for each in node.body if not must_lead(each)), None)
        if line is None:
            return []
        if isinstance(node, ast.ClassDef):
            # Or else a metaclass would be asked for the name.
            return [placed(ast.Global([PROBE]), line)]
        if isinstance(node, (*FUNCTIONS, ast.ExceptHandler)) or hasattr(node, "guard"):
            return self.statement(getattr(node, "pattern", node).lineno, first_line(node.body[0]) - 1, line)
        return []

    def generic_visit(self, node):
        for name, value in ast.iter_fields(node):
            if name in ("annotation", "returns", "type_params"):
                continue
            if isinstance(value, ast.AST):
                self.visit(value)
            elif isinstance(value, list):
                entry = self.entry(node) if name == "body" else []
                children = []
                for child in value:
                    if isinstance(child, ast.stmt) and not must_lead(child):
                        children += entry + self.before(child)
                        entry = []
                    children.append(self.visit(child) if isinstance(child, ast.AST) else child)
                setattr(node, name, children)
        return self.with_branches(node)

    def with_branches(self, node):
        if isinstance(node, ast.IfExp):
            node.body, node.orelse = self.branch(node.body), self.branch(node.orelse)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self.branch, node.values[1:])
        elif isinstance(node, ast.Lambda):
            node.body = self.branch(node.body)
        elif isinstance(node, ast.DictComp):
            node.key = self.branch(node.key)
        elif hasattr(node, "elt") and not isinstance(node.elt, ast.Starred):
            node.elt = self.branch(node.elt)
        return node

    def visit_JoinedStr(self, node):
        """Before Python 3.12, the lines of what is inside are not to be trusted."""
        return node


def with_probes(source, path, wanted, first_id):
    """The module's code, and the lines of each probe. Probes are numbered from just after `first_id`."""
    probes = Probes(set(wanted), first_id)
    tree = probes.visit(compile(source, path, "exec", ast.PyCF_ONLY_AST, dont_inherit=True))
    return compile(tree, path, "exec", dont_inherit=True), probes.parts
