"""Compile for any processor that LLVM knows, without running anything."""

from llvmlite import binding

from motes.lowlevel._llvm import llvm_text


def assembly(function, machine):
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    module = binding.parse_assembly(llvm_text(function, machine))
    module.verify()
    target = binding.Target.from_triple(machine.triple)
    options = {"cpu": machine.cpu, "features": machine.features, "codemodel": "default"}
    return target.create_target_machine(**options).emit_assembly(module)
