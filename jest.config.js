const shared = {
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: { '^@holdfast/(.+)$': '<rootDir>/libs/$1/src/index.ts' },
  modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/.nx'],
};

module.exports = {
  testTimeout: 90_000,
  maxWorkers: 2,
  projects: [
    { ...shared, displayName: 'rules', testMatch: ['<rootDir>/{apps,libs}/**/*.spec.ts'] },
    {
      ...shared,
      displayName: 'e2e',
      testMatch: ['<rootDir>/e2e/**/*.spec.ts'],
      globalSetup: '<rootDir>/libs/testing/src/jest/set-up.ts',
      globalTeardown: '<rootDir>/libs/testing/src/jest/tear-down.ts',
    },
  ],
};
