export const config = {
  shopName: 'Corner Shop',
  pageSize: 12,
  stockroom: {
    url: 'https://stockroom.corner-shop.example',
    user: 'storefront',
    password: 'Marmalade-Teapot-4471',
  },
};
