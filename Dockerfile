# One image for every service: `serve NAME` or `migrate` chooses what it runs.
FROM node:26-alpine AS build
WORKDIR /build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN npm prune --omit=dev --ignore-scripts

FROM node:26-alpine
WORKDIR /app
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080
COPY --from=build /build/package.json ./
COPY --from=build /build/node_modules node_modules
COPY --from=build /build/dist dist
# A number, so that Kubernetes can see that it is not root.
USER 1000:1000
EXPOSE 8080
ENTRYPOINT ["node", "dist/apps/cli/main.js"]
CMD ["--help"]
