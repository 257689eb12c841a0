export function showReview(list, review) {
  const item = document.createElement('li');
  item.innerHTML = `<strong>${review.author}</strong> ${review.text}`;
  list.append(item);
}
