package com.acme;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class Stock {
    @GetMapping("/stock")
    public String count() {
        return "7";
    }
}
