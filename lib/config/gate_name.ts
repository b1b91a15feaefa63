export const GATE_NAME_RULE = "ASCII letters, digits and '-', and neither 'by' nor 'on'";

/** Git allows no more in a trailer key; `Reviewed-by` and Gerrit's `Reviewed-on` already mean something else. */
export const isGateName = (name: string): boolean => /^[A-Za-z0-9-]+$/.test(name) && !/^(?:by|on)$/i.test(name);
