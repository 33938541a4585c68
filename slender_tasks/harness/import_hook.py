"""Makes lm-eval find this package, which 0.4.13 has no entry points for. `slender_tasks.pth` imports this at every
Python start, so it imports nothing itself, and does nothing until lm-eval's own modules load.
"""

import sys

_AFTER_IMPORT = {"lm_eval.tasks.manager": "add_tasks", "lm_eval.models": "add_models"}


class _Finder:
    def find_spec(self, name, path, target=None):  # type: ignore[no-untyped-def]
        if name not in _AFTER_IMPORT:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_register(module):  # type: ignore[no-untyped-def]
            execute(module)
            from slender_tasks.harness import discovery

            getattr(discovery, _AFTER_IMPORT[name])()

        spec.loader.exec_module = execute_and_register
        return spec


sys.meta_path.insert(0, _Finder())
