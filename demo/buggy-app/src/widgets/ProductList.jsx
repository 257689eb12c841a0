import { useEffect, useState } from 'react';
import { formatPrice } from '../receipt.js';

export function ProductList({ category }) {
  const [products, setProducts] = useState([]);

  useEffect(() => {
    fetch(`/api/products?category=${encodeURIComponent(category)}`)
      .then((response) => response.json())
      .then(setProducts);
  }, []);

  return (
    <ul className="products">
      {products.map((product) => (
        <li>
          {product.name} <span className="price">{formatPrice(product.price)}</span>
        </li>
      ))}
    </ul>
  );
}
