export function formatPrice(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

export function greeting(order) {
  const name = order.customer.name ?? 'guest';
  return `Thank you, ${name}!`;
}
