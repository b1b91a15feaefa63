// Does nothing, to show what starting the runtime costs.

Deno.exit(0);
