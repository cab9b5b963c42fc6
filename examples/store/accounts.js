import { pbkdf2 } from 'node:crypto';
import { promisify } from 'node:util';

const deriveKey = promisify(pbkdf2);

/** @param {string} email */
export function checkEmail(email) {
  return /^([a-z0-9]+)*@/.test(email);
}

/** @param {string} password */
export async function logIn(password) {
  const key = await deriveKey(password, 'salt', 120_000, 64, 'sha512');
  return key.toString('hex', 0, 8);
}
