// Checks of what is shipped. They are slow or need the programs of .ci/install-tools, so `npm test` leaves them out.
import config from './jest.config.js';

const { transform, moduleNameMapper, modulePathIgnorePatterns } = config.projects[0];

export default {
  transform,
  moduleNameMapper,
  modulePathIgnorePatterns,
  testMatch: ['<rootDir>/e2e/release/*.check.ts'],
  testTimeout: 600_000,
  maxWorkers: 2,
};
