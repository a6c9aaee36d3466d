/* :pin and :unpin. */
#include "repl/model/layout/inputs.h"
#include "repl/model/layout/pins.h"
#include "repl/model/layout/run.h"
#include "repl/shell/command.h"

static void
list_pins(const Call *call)
{
	json_t *pins = workspace_pins(call->workspace);
	g_autoptr(GPtrArray) typed = pins_as_typed(pins);
	for (guint i = 0; i < typed->len; i++)
		out_text(call->out, "pinned: %s\n", (char *)typed->pdata[i]);
	if (typed->len == 0)
		out_text(call->out, "no pins\n");
	out_field(call->out, "pins", json_deep_copy(pins));
}

/* A second run would take the first one's copies for ordinary instructions, and keep them. */
static void
advise_on_next_run(const Call *call)
{
	const Revision *run = layout_run_before(workspace_current(call->workspace));
	if (run && run->parent)
		out_styled(call->out, STYLE_FAINT,
		           "to see the effect, :goto %" PRId64 " and run layout assignment again\n",
		           run->parent->number);
}

static bool
run_pin(const Call *call, GError **error)
{
	if (call->n_args == 1)
		return hlo_fail(error, "a pin needs a layout, as in :pin %s {0,1}", call->args[0]);
	if (call->n_args &&
	    !pins_add(workspace_pins(call->workspace), call->module, call->args[0], call->args[1], error))
		return false;
	list_pins(call);
	if (call->n_args)
		advise_on_next_run(call);
	return true;
}

const Command command_pin = {
	.name = "pin",
	.usage = ":pin [%x[{INDEX}] | result[{INDEX}]] [LAYOUT | free]",
	.summary = "Fix a layout for the next runs of layout assignment",
	.help = "LAYOUT is written as in HLO, or is row-major or column-major. A pin on the entry's "
	        "parameter or root\n"
	        "changes the entry layout; `result` pins that alone, and `free` lets the pass choose there.\n"
	        "The next run says what changed in copies and bytes. Without arguments, lists the pins.",
	.example = ":pin %dot.7 {0,1}\n:pin result free",
	.args = { ARG_INSTR | ARG_OPTIONAL, ARG_WORD | ARG_OPTIONAL },
	.traits = NEEDS_MODULE,
	.run = run_pin,
};

static bool
run_unpin(const Call *call, GError **error)
{
	json_t *pins = workspace_pins(call->workspace);
	if (call->n_args == 0)
		json_array_clear(pins);
	else if (!pins_remove(pins, call->module, call->args[0], error))
		return false;
	list_pins(call);
	return true;
}

const Command command_unpin = {
	.name = "unpin",
	.usage = ":unpin [%x[{INDEX}] | result[{INDEX}]]",
	.summary = "Take back a pin, or all of them",
	.help = "Without an argument, takes back every pin of the current module.",
	.example = ":unpin %dot.7\n:unpin",
	.args = { ARG_INSTR | ARG_OPTIONAL },
	.traits = NEEDS_MODULE,
	.run = run_unpin,
};
