"""What the package imports is what it declares."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from books import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def imported_modules():
    for path in ROOT.glob("proofbook/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_dependencies_are_the_imported_packages_each_with_a_floor():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = [Requirement(line) for line in project["dependencies"]]
    modules = {name.partition(".")[0] for name in imported_modules()}
    providers = packages_distributions()
    imported = {
        canonicalize_name(providers.get(module, [module])[0])
        for module in modules - {"proofbook", *sys.stdlib_module_names}
    }
    assert imported | {"sphinx-intl"} == {canonicalize_name(each.name) for each in declared}
    assert [each.name for each in declared if ">=" not in str(each.specifier)] == []
