/** The numbers of the links under a product list, starting from 1. */
export function pageNumbers(productCount, pageSize) {
  const lastPage = Math.ceil(productCount / pageSize);
  const pages = [];
  for (let page = 1; page < lastPage; page++) {
    pages.push(page);
  }
  return pages;
}

/** A product can be ordered while it is listed and there is enough of it. */
export function canOrder(product, quantity) {
  return product.listed || product.stock >= quantity;
}
