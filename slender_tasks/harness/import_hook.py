"""Makes lm-eval find this package, which 0.4.13 has no entry points for. `slender_tasks.pth` imports this at every
Python start, so it imports nothing itself, and does nothing until lm-eval's own modules load.
"""

import sys

_AFTER_IMPORT = {"lm_eval.tasks.manager": "add_tasks", "lm_eval.models": "add_models"}


class _Finder:
    def find_spec(self, name, path, target=None):  # type: ignore[no-untyped-def]
        if name not in _AFTER_IMPORT:
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        spec = PathFinder.find_spec(name, path)
        if spec is None or not isinstance(spec.loader, SourceFileLoader):  # Any other may serve several modules.
            return None
        execute = spec.loader.exec_module

        def execute_and_register(module):  # type: ignore[no-untyped-def]
            execute(module)
            try:
                from slender_tasks.harness import discovery

                getattr(discovery, _AFTER_IMPORT[name])()
            except Exception as error:  # Whatever is wrong with this package, other people's runs must go on.
                print(f"slender-tasks could not add itself to lm-eval: {error!r}", file=sys.stderr)

        spec.loader.exec_module = execute_and_register
        return spec


sys.meta_path.insert(0, _Finder())
