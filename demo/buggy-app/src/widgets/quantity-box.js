/** Wholesale buyers type quantities such as "3 * 12". */
export function readQuantity(input) {
  const quantity = eval(input.value);
  return Number.isInteger(quantity) && quantity > 0 ? quantity : 1;
}
