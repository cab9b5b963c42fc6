// A small store with six planted problems. docs/walkthrough.md finds each of them.
// Usage: node server.js [PORT], and then node load.js PORT.
import express from 'express';
import { checkEmail, logIn } from './accounts.js';
import { listProducts } from './catalog.js';
import { loadOrder } from './orders.js';
import { regionOf } from './regions.js';
import { noteVisit } from './visits.js';

const app = express();
app.use(express.json());
app.use((request, _response, next) => {
  noteVisit(request.path);
  next();
});
app.get('/products', (request, response) => response.json(listProducts(regionOf(String(request.query.postcode)))));
app.get('/orders/:id', async (request, response) => response.json(await loadOrder(Number(request.params.id))));
app.post('/login', async (request, response) => response.json({ token: await logIn(request.body.password) }));
app.post('/signup', (request, response) => response.json({ isValid: checkEmail(request.body.email) }));

const server = app.listen(Number(process.argv[2] ?? 3000), '127.0.0.1', () => {
  console.log(JSON.stringify({ port: /** @type {import('node:net').AddressInfo} */ (server.address()).port }));
});
