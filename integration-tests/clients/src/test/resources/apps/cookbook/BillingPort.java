package com.acme;

import javax.jws.WebService;
import javax.jws.soap.SOAPBinding;

@WebService(targetNamespace = "urn:billing")
@SOAPBinding(style = SOAPBinding.Style.RPC)
public interface BillingPort {
    int balance(String account);
}
