#include "repl/shell/problems.h"

static const Problem problems[] = {
	{ "oom",
	  "Why does it run out of memory?",
	  { { ":memory --by source", "the lines and arguments that fill the peak" },
	    { ":memory --by scope", "the same by layer, and what is kept for the backward pass" },
	    { ":why alive", "why the largest buffer is still held, and what would save it" },
	    { ":diff OLD_DUMP NEW_DUMP", "what a change did to the peak" } } },
	{ "nan",
	  "Where does a NaN come from?",
	  { { ":eval --first-nan --args FILE.npz", "the line where it starts, on arguments that you saved" },
	    { ":goto 1", "the program before optimisation, which is closest to your code" },
	    { ":bisect :check 1 --args FILE.npz", "the pass, if only the optimised program has it" } } },
	{ "slow",
	  "Why is it slow?",
	  { { ":time --by source",
	      "the lines that take longest, after :load or :profile of jax.profiler.trace's folder" },
	    { ":time", "each kernel, and how far it is from the device's limit" },
	    { ":source", "your program, with the time, flops, bytes, copies and collectives of each line" },
	    { ":diff OLD_DUMP NEW_DUMP", "the lines that made it slower than before" } } },
	{ "dtype",
	  "Why does it compute in a wider type?",
	  { { ":why dtype", "the line or argument where the type entered" },
	    { ":find op=dot shape=f32 --by source", "the lines that multiply in f32" },
	    { ":why dtype %x", "the same answer for one value" } } },
	{ "compile",
	  "Why is compiling slow?",
	  { { ":compiles DUMP", "what was compiled again, unrolled loops and captured constants" },
	    { ":find name=* --by source",
	      "the lines that make most instructions, best asked after :goto 1" } } },
	{ 0 },
};

const Problem *
problem_all(void)
{
	return problems;
}
