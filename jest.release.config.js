// Checks of what is shipped. They are slow or need the programs of .ci/install-tools, so `npm test` leaves them out.
const { transform, moduleNameMapper, modulePathIgnorePatterns } = require('./jest.config.js').projects[0];

module.exports = {
  transform,
  moduleNameMapper,
  modulePathIgnorePatterns,
  testMatch: ['<rootDir>/e2e/release/*.check.ts'],
  testTimeout: 300_000,
  maxWorkers: 2,
};
