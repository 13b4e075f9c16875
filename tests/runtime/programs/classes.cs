// Construction order, properties, indexers, operators, and optional and params arguments.
using System;

class Account
{
    static int opened;
    readonly int[] history = new int[4];
    int entries = Classes.Note("field initialiser", 0);

    public Account() : this("nobody") { Classes.Note("default constructor", 0); }

    public Account(string owner, int balance = 10)
    {
        Classes.Note("main constructor", 0);
        Owner = owner;
        Balance = balance;
        Number = ++opened;
    }

    public string Owner { get; }
    public int Number { get; }
    public int Balance { get; private set; }
    public int this[int age] => history[(entries - 1 - age) % history.Length];

    public Account Post(params int[] amounts)
    {
        foreach (int amount in amounts)
        {
            history[entries++ % history.Length] = amount;
            Balance += amount;
        }
        return this;
    }

    public static Account operator +(Account a, Account b) =>
        new Account(a.Owner + "&" + b.Owner, a.Balance + b.Balance);
    public static explicit operator int(Account account) => account.Balance;
    public override string ToString() => "#" + Number + " " + Owner + ": " + Balance;

    public class Auditor
    {
        public int Entries(Account account) => account.entries;
    }
}

static class Classes
{
    public static int Note(string text, int value)
    {
        Console.WriteLine(text);
        return value;
    }

    static bool IsOverdrawn(this Account account) => account.Balance < 0;

    static void Main()
    {
        var first = new Account();
        var second = new Account(balance: Note("balance", 5), owner: "shop");
        Console.WriteLine(first.Post(1, 2, 3).Post().Post(4, -50));
        Console.WriteLine(first[0] + " " + first[3] + " " + first.IsOverdrawn());
        Console.WriteLine(first + second);
        Console.WriteLine((int)second);
        Console.WriteLine(new Account.Auditor().Entries(first));
        Account missing = null;
        Console.WriteLine(missing?.Owner ?? "no account");
        Console.WriteLine(first.Equals(second) + " " + first.Equals(first));
        Console.WriteLine(new Account.Auditor());
    }
}
