export { offerSharedStack as default } from './shared-stack';
