"""Instruction sets, GPUs, threads, processes and memory."""
