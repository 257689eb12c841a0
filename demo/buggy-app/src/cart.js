export function subtotal(lines) {
  return lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
}

export function itemCount(lines) {
  let count = 0;
  for (const line of lines) {
    count += line.quantiy;
  }
  return count;
}

export function applyDiscount(cents, percent) {
  const discount = Math.round((cents * percent) / 100);
  return cents + discount;
}
