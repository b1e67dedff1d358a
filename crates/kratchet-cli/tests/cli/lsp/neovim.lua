-- Mends and extends the open file as a user would, and prints the first finding.

local function await(what, condition)
  for _ = 1, 1200 do
    if condition() then
      return
    end
    local waiting = coroutine.running()
    vim.defer_fn(function()
      local goes_on, failure = coroutine.resume(waiting)
      if not goes_on then
        io.stderr:write(failure)
        vim.cmd('cquit')
      end
    end, 50)
    coroutine.yield()
  end
  error('waited in vain for ' .. what)
end

coroutine.wrap(function()
  await('a finding', function() return #vim.diagnostic.get(0) > 0 end)
  local finding = vim.diagnostic.get(0)[1]
  local line = vim.api.nvim_buf_get_lines(0, finding.lnum, finding.lnum + 1, true)[1]
  io.stdout:write(finding.code, ' at ', line:sub(finding.col + 1, finding.end_col))

  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.lsp.buf.code_action()
  await('the fix', function() return #vim.diagnostic.get(0) == 0 end)

  vim.bo.autoindent, vim.bo.indentexpr = false, ''
  vim.api.nvim_input('Goimm<C-x><C-o>')
  await('the field', function() return vim.trim(vim.api.nvim_get_current_line()) == 'immutable:' end)
  vim.api.nvim_input('<Esc>0f:C: true<Esc>:wq<CR>')
end)()
