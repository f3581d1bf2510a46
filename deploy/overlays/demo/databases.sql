CREATE DATABASE holdfast_checkout;
CREATE DATABASE holdfast_gift_card;
CREATE DATABASE holdfast_gateway;
CREATE DATABASE holdfast_bank;
CREATE DATABASE holdfast_reconcile;
CREATE DATABASE holdfast_merchant;
